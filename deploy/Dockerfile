# One image for the three services and the host's commands. Build it from the checkout's root:
#   docker build --file deploy/Dockerfile --tag wordrace .
FROM python:3.13-slim AS build
RUN python -m venv /opt/wordrace
WORKDIR /source
COPY requirements/run.txt requirements/
RUN /opt/wordrace/bin/pip install --no-cache-dir --requirement requirements/run.txt
COPY pyproject.toml README.md LICENSE ./
COPY deploy/nats deploy/nats
COPY shared shared
COPY services services
RUN /opt/wordrace/bin/pip install --no-cache-dir --no-deps .

FROM python:3.13-slim
RUN useradd --uid 10001 --no-create-home --shell /usr/sbin/nologin wordrace
COPY --from=build /opt/wordrace /opt/wordrace
ENV PATH=/opt/wordrace/bin:$PATH WORDRACE_HOST=0.0.0.0
USER 10001:10001
EXPOSE 8000
ENTRYPOINT ["wordrace"]
