"""One small reader for each way of laying out a corpus. Each gives entries and skipped clips."""
