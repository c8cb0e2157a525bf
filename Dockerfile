# The bot and the checkout commands. The image has no git, so demo and sandbox do not run in it.
#
#   docker build --tag rfcgate .

FROM --platform=$BUILDPLATFORM golang:1.26 AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
ARG TARGETOS TARGETARCH VERSION
RUN CGO_ENABLED=0 GOOS=$TARGETOS GOARCH=$TARGETARCH go build -trimpath -o /out/rfcgate \
      -ldflags "-s -w -X github.com/rfcgate/rfcgate/internal/cli.version=$VERSION" ./cmd/rfcgate \
 && mkdir /out/data

# The program carries its own time zones.
FROM scratch
COPY --from=build /etc/ssl/certs/ca-certificates.crt /etc/ssl/certs/
COPY --from=build /out/rfcgate /rfcgate
COPY --from=build --chown=65532:65532 /out/data /data
USER 65532:65532
# rfcgate.yaml is read from here, and rfcgate.db is kept here.
WORKDIR /data
VOLUME /data
# SQLite needs a folder for temporary files, and there is no /tmp.
ENV TMPDIR=/data
ENTRYPOINT ["/rfcgate"]
CMD ["serve"]
