# Build from the repository's root: docker build -f sample-chat-service/Dockerfile .
FROM maven:3.9-eclipse-temurin-21 AS build
WORKDIR /src
COPY . .
RUN --mount=type=cache,target=/root/.m2,sharing=locked \
    mvn -B -q -pl sample-chat-service -am -Dmaven.test.skip package

FROM eclipse-temurin:21-jre
COPY --from=build /src/sample-chat-service/target/sample-chat-service.jar /app/
USER nobody
# The container's own interfaces. docker-compose.yml publishes the port on the host's loopback only.
ENV SERVER_ADDRESS=0.0.0.0
EXPOSE 8080
ENTRYPOINT ["java", "-jar", "/app/sample-chat-service.jar"]
