FROM python:3.11-slim-bookworm AS build
COPY . /source
RUN python -m venv /opt/lucid \
    && /opt/lucid/bin/pip install --no-cache-dir --constraint /source/constraints.txt /source

FROM python:3.11-slim-bookworm
RUN useradd --system --home-dir /var/lib/lucid lucid \
    && install -d -o lucid -m 700 /var/lib/lucid /var/cache/lucid
COPY --from=build /opt/lucid /opt/lucid
ENV PATH=/opt/lucid/bin:$PATH LUCID_HOME=/var/lib/lucid LUCID_CACHE=/var/cache/lucid
USER lucid
WORKDIR /var/lib/lucid
EXPOSE 3080
ENTRYPOINT ["lucid"]
CMD ["web", "--host", "0.0.0.0"]
