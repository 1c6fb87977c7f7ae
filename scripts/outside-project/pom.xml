<?xml version="1.0" encoding="UTF-8"?>
<!-- A user's project. scripts/check-install copies it out of the checkout and fills in the words in capitals. -->
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>org.springframework.boot</groupId>
    <artifactId>spring-boot-starter-parent</artifactId>
    <version>BOOT_VERSION</version>
    <relativePath/>
  </parent>

  <groupId>example</groupId>
  <artifactId>app</artifactId>
  <version>1</version>

  <dependencies>
    <dependency>
      <groupId>io.github.sessiontimer</groupId>
      <artifactId>timer-spring-boot-starter</artifactId>
      <version>TIMER_VERSION</version>
    </dependency>
    <dependency>
      <groupId>io.github.sessiontimer</groupId>
      <artifactId>timer-spring-boot-starter-test</artifactId>
      <version>TIMER_VERSION</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <repositories>
    <repository>
      <id>releases</id>
      <url>RELEASES_URL</url>
    </repository>
  </repositories>

  <build>
    <finalName>app</finalName>
    <plugins>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <configuration>
          <failIfNoTests>true</failIfNoTests>
          <redirectTestOutputToFile>true</redirectTestOutputToFile>
        </configuration>
      </plugin>
      <plugin>
        <groupId>org.springframework.boot</groupId>
        <artifactId>spring-boot-maven-plugin</artifactId>
      </plugin>
    </plugins>
  </build>
</project>
