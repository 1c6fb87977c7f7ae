# Build from the repository's root: docker build -f timer-server/Dockerfile .
FROM maven:3.9-eclipse-temurin-21 AS build
WORKDIR /src
COPY . .
RUN --mount=type=cache,target=/root/.m2,sharing=locked \
    mvn -B -q -pl timer-server -am -Dmaven.test.skip package

FROM eclipse-temurin:21-jre
COPY --from=build /src/timer-server/target/timer-server.jar /app/
# The server reads /app/config/application.yml.
WORKDIR /app
USER nobody
EXPOSE 8080
ENTRYPOINT ["java", "-jar", "timer-server.jar"]
