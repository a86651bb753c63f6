from fastspeech2.cli import main

raise SystemExit(main())
