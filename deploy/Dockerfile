# In a clone: docker build --file deploy/Dockerfile --tag fairdeal .

FROM python:3.11-slim-trixie AS build
WORKDIR /source
COPY . .
RUN python -m venv /opt/fairdeal \
    && /opt/fairdeal/bin/pip install --no-cache-dir --constraint constraints.txt '.[server]'

FROM python:3.11-slim-trixie
COPY --from=build /opt/fairdeal /opt/fairdeal
RUN install --directory --owner 10001 --group 10001 --mode 700 /data \
    && useradd --uid 10001 --user-group --no-create-home --home-dir /data --shell /usr/sbin/nologin fairdeal
USER 10001:10001
ENV PATH=/opt/fairdeal/bin:$PATH FAIRDEAL_DATA=/data FAIRDEAL_HOST=0.0.0.0
VOLUME /data
EXPOSE 8108
HEALTHCHECK --interval=5s --timeout=5s --start-period=60s \
    CMD ["python", "-c", "import http.client as h; c = h.HTTPConnection('127.0.0.1', 8108); c.request('GET', '/healthz'); exit(c.getresponse().status != 200)"]
ENTRYPOINT ["fairdeal-server"]
CMD ["run"]
