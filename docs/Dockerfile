# Build from the repository's root: docker build -f docs/Dockerfile -t mithridate .
FROM python:3.13-slim

# Named one by one, so that .env never gets into an image.
COPY pyproject.toml README.md /src/
COPY bot /src/bot
COPY cogs /src/cogs
COPY data /src/data
RUN pip install --no-cache-dir /src \
    && useradd --create-home mithridate \
    && install -d -o mithridate /data

USER mithridate
WORKDIR /data
VOLUME /data
ENV MITHRIDATE_DATABASE=/data/mithridate.sqlite3
ENTRYPOINT ["mithridate"]
CMD ["run"]
