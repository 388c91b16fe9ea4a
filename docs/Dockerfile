# From the repository's root:
#   docker build -f docs/Dockerfile -t mithridate .
#   docker run -d --restart unless-stopped --env-file .env -v mithridate:/data \
#     -e MITHRIDATE_DATABASE=/data/mithridate.sqlite3 mithridate
# The -e keeps the database in the volume, whatever .env says.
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
# Docker restarts within a minute. This keeps under the 1,000 logins a day that reset a token.
CMD ["run", "--login-gap", "120"]
