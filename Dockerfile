FROM python:3.11-slim AS build
WORKDIR /source
COPY . .
# The build brings its own Node for the chat page. The lock file fixes the versions.
RUN python -m venv /opt/agui \
    && /opt/agui/bin/pip install --no-cache-dir --constraint requirements-dev.txt ".[postgres,mcp,oidc,slack]"

FROM python:3.11-slim
COPY --from=build /opt/agui /opt/agui
RUN useradd --uid 10001 --create-home agui && install --directory --owner agui /app /data
ENV PATH=/opt/agui/bin:$PATH PYTHONUNBUFFERED=1
USER 10001
WORKDIR /app
EXPOSE 8000
# A worker answers this too, when it is started with --health-port 8000.
HEALTHCHECK --interval=10s --timeout=8s --start-period=30s \
    CMD ["python", "-c", "import http.client as h; c = h.HTTPConnection('127.0.0.1', 8000); c.request('GET', '/readyz'); raise SystemExit(c.getresponse().status != 200)"]
ENTRYPOINT ["agui-server"]
CMD ["serve", "--host", "0.0.0.0"]
