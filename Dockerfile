# The speech server. docs/deploying.md says how to build and run it.
FROM python:3.11-slim AS build
ARG EXTRAS=serve
COPY . /source
RUN python -m venv /opt/fastspeech2 \
    && /opt/fastspeech2/bin/pip install --no-cache-dir "/source[$EXTRAS]"

FROM python:3.11-slim
COPY --from=build /opt/fastspeech2 /opt/fastspeech2
ENV PATH=/opt/fastspeech2/bin:$PATH
USER 65534:65534
EXPOSE 8000
HEALTHCHECK CMD ["python", "-c", "import http.client as h; c = h.HTTPConnection('127.0.0.1', 8000); c.request('GET', '/health'); assert c.getresponse().status == 200"]
# On this address, the server refuses to start without a key or --allow-unauthenticated.
ENTRYPOINT ["fastspeech2", "serve", "--host", "0.0.0.0"]
