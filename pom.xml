<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <groupId>io.github.sessiontimer</groupId>
  <artifactId>timer-parent</artifactId>
  <version>0.1.0-SNAPSHOT</version>
  <packaging>pom</packaging>

  <name>Session Timer</name>
  <description>Reliable timers on Redis for stateless Spring Boot services</description>

  <modules>
    <module>verification/timer-test-support</module>
    <module>timer-spring-boot-autoconfigure</module>
    <module>timer-spring-boot-starter</module>
    <module>timer-spring-boot-starter-test</module>
    <module>verification/timer-actuator-tests</module>
    <module>verification/timer-reactive-tests</module>
    <module>verification/timer-operator-tests</module>
    <module>verification/timer-outbox-tests</module>
    <module>verification/timer-compatibility-tests</module>
    <module>verification/timer-benchmarks</module>
    <module>sample-chat-service</module>
  </modules>

  <properties>
    <project.build.sourceEncoding>UTF-8</project.build.sourceEncoding>
    <project.build.outputTimestamp>2026-12-25T00:00:00Z</project.build.outputTimestamp>
    <maven.compiler.release>17</maven.compiler.release>
    <maven.compiler.parameters>true</maven.compiler.parameters>

    <!-- The library is compiled against the older line, so that one jar runs on both. -->
    <spring-boot-3.version>3.5.16</spring-boot-3.version>
    <spring-boot-4.version>4.2.0</spring-boot-4.version>
    <spring-boot.version>${spring-boot-3.version}</spring-boot.version>
    <test-classes.name>test-classes</test-classes.name>

    <api.check.phase>none</api.check.phase>

    <archunit.version>1.5.1</archunit.version>
    <db-scheduler.version>16.1.0</db-scheduler.version>
    <error-prone.version>2.42.0</error-prone.version>
    <jackson-3.version>3.1.8</jackson-3.version>
    <jqwik.version>1.9.3</jqwik.version>
    <jspecify.version>1.0.0</jspecify.version>
    <nullaway.version>0.14.4</nullaway.version>
    <nullaway.options>-Xep:NullAway:ERROR -XepOpt:NullAway:OnlyNullMarked=true</nullaway.options>
    <playwright.version>1.64.0</playwright.version>
    <redisson.version>4.8.0</redisson.version>
    <rqueue.version>3.2.0-RELEASE</rqueue.version>
  </properties>

  <dependencyManagement>
    <dependencies>
      <dependency>
        <groupId>org.springframework.boot</groupId>
        <artifactId>spring-boot-dependencies</artifactId>
        <version>${spring-boot.version}</version>
        <type>pom</type>
        <scope>import</scope>
      </dependency>
      <dependency>
        <groupId>org.jspecify</groupId>
        <artifactId>jspecify</artifactId>
        <version>${jspecify.version}</version>
      </dependency>
    </dependencies>
  </dependencyManagement>

  <build>
    <testOutputDirectory>${project.build.directory}/${test-classes.name}</testOutputDirectory>
    <pluginManagement>
      <plugins>
        <plugin>
          <artifactId>maven-compiler-plugin</artifactId>
          <version>3.14.1</version>
        </plugin>
        <plugin>
          <artifactId>maven-resources-plugin</artifactId>
          <version>3.3.1</version>
        </plugin>
        <plugin>
          <artifactId>maven-jar-plugin</artifactId>
          <version>3.4.2</version>
        </plugin>
        <plugin>
          <artifactId>maven-install-plugin</artifactId>
          <version>3.1.4</version>
        </plugin>
        <plugin>
          <artifactId>maven-deploy-plugin</artifactId>
          <version>3.1.4</version>
        </plugin>
        <plugin>
          <artifactId>maven-dependency-plugin</artifactId>
          <version>3.8.1</version>
        </plugin>
        <plugin>
          <artifactId>maven-surefire-plugin</artifactId>
          <version>3.5.4</version>
          <configuration>
            <!-- Tests are short-lived: the optimizing compiler costs them more than it gives. -->
            <argLine>-XX:TieredStopAtLevel=1 -XX:+UseSerialGC</argLine>
            <failIfNoSpecifiedTests>false</failIfNoSpecifiedTests>
            <redirectTestOutputToFile>true</redirectTestOutputToFile>
          </configuration>
        </plugin>

        <!-- The published modules name the plugins from here on. `package` stays quick, as most wait for `verify`. -->
        <plugin>
          <!-- Publishes a pom without this parent, its import of Spring Boot's versions, or test dependencies. -->
          <groupId>org.codehaus.mojo</groupId>
          <artifactId>flatten-maven-plugin</artifactId>
          <version>1.7.3</version>
          <configuration>
            <flattenMode>ossrh</flattenMode>
            <outputDirectory>${project.build.directory}</outputDirectory>
            <flattenedPomFilename>flattened-pom.xml</flattenedPomFilename>
            <updatePomFile>true</updatePomFile>
          </configuration>
          <executions>
            <execution>
              <phase>verify</phase>
              <goals>
                <goal>flatten</goal>
              </goals>
            </execution>
          </executions>
        </plugin>
        <plugin>
          <artifactId>maven-source-plugin</artifactId>
          <version>3.3.1</version>
          <executions>
            <execution>
              <phase>verify</phase>
              <goals>
                <goal>jar-no-fork</goal>
              </goals>
            </execution>
          </executions>
        </plugin>
        <plugin>
          <artifactId>maven-javadoc-plugin</artifactId>
          <version>3.11.3</version>
          <configuration>
            <excludePackageNames>*.internal:*.internal.*:*.autoconfigure</excludePackageNames>
            <doclint>all,-missing</doclint>
            <failOnWarnings>true</failOnWarnings>
            <detectOfflineLinks>false</detectOfflineLinks>
            <locale>en</locale>
            <notimestamp>true</notimestamp>
            <quiet>true</quiet>
            <bottom/>
          </configuration>
          <executions>
            <execution>
              <phase>verify</phase>
              <goals>
                <goal>jar</goal>
              </goals>
            </execution>
          </executions>
        </plugin>
        <plugin>
          <!-- Compares the public API with the release in $RELEASE_JARS, which scripts/test sets. -->
          <groupId>com.github.siom79.japicmp</groupId>
          <artifactId>japicmp-maven-plugin</artifactId>
          <version>0.27.0</version>
          <configuration>
            <oldVersion>
              <file>
                <path>${env.RELEASE_JARS}/${project.artifactId}.jar</path>
              </file>
            </oldVersion>
            <parameter>
              <excludes>
                <exclude>io.github.sessiontimer.internal</exclude>
                <exclude>io.github.sessiontimer.autoconfigure</exclude>
                <!-- This annotation element has a default, but japicmp takes it for a new abstract method. -->
                <exclude>io.github.sessiontimer.test.AutoConfigureTestTimers#start()</exclude>
              </excludes>
              <!-- The released test kit refers to internal classes that this build need not have. -->
              <ignoreMissingClassesByRegularExpressions>
                <ignoreMissingClassesByRegularExpression>io\.github\.sessiontimer\.internal\..*</ignoreMissingClassesByRegularExpression>
              </ignoreMissingClassesByRegularExpressions>
              <onlyModified>true</onlyModified>
              <ignoreMissingOldVersion>false</ignoreMissingOldVersion>
              <breakBuildOnBinaryIncompatibleModifications>true</breakBuildOnBinaryIncompatibleModifications>
              <!-- This covers a new abstract method, which breaks the classes that users derive from ours. -->
              <breakBuildOnSourceIncompatibleModifications>true</breakBuildOnSourceIncompatibleModifications>
            </parameter>
          </configuration>
          <executions>
            <execution>
              <phase>${api.check.phase}</phase>
              <goals>
                <goal>cmp</goal>
              </goals>
            </execution>
          </executions>
        </plugin>
      </plugins>
    </pluginManagement>
    <plugins>
      <plugin>
        <artifactId>maven-deploy-plugin</artifactId>
        <inherited>false</inherited>
        <configuration>
          <skip>true</skip>
        </configuration>
      </plugin>
      <plugin>
        <groupId>com.diffplug.spotless</groupId>
        <artifactId>spotless-maven-plugin</artifactId>
        <version>3.11.0</version>
        <configuration>
          <java>
            <palantirJavaFormat>
              <version>2.103.0</version>
            </palantirJavaFormat>
            <removeUnusedImports/>
          </java>
        </configuration>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <profile>
      <id>api-check</id>
      <activation>
        <property>
          <name>env.RELEASE_JARS</name>
        </property>
      </activation>
      <properties>
        <api.check.phase>verify</api.check.phase>
      </properties>
    </profile>

    <!-- Runs the classes of an earlier build, as they would be shipped, on the newer line. Only tests are compiled. -->
    <profile>
      <id>boot-4</id>
      <properties>
        <spring-boot.version>${spring-boot-4.version}</spring-boot.version>
        <maven.main.skip>true</maven.main.skip>
        <test-classes.name>test-classes-boot-4</test-classes.name>
      </properties>
    </profile>

    <!-- Spotless and Error Prone on all code, NullAway on the source alone. -->
    <profile>
      <id>lint</id>
      <build>
        <plugins>
          <plugin>
            <groupId>com.diffplug.spotless</groupId>
            <artifactId>spotless-maven-plugin</artifactId>
            <executions>
              <execution>
                <phase>validate</phase>
                <goals>
                  <goal>check</goal>
                </goals>
              </execution>
            </executions>
          </plugin>
          <plugin>
            <artifactId>maven-compiler-plugin</artifactId>
            <configuration>
              <failOnWarning>true</failOnWarning>
              <compilerArgs>
                <arg>-XDcompilePolicy=simple</arg>
                <arg>--should-stop=ifError=FLOW</arg>
                <arg>-Xplugin:ErrorProne ${nullaway.options}</arg>
              </compilerArgs>
              <annotationProcessorPaths combine.children="append">
                <path>
                  <groupId>com.google.errorprone</groupId>
                  <artifactId>error_prone_core</artifactId>
                  <version>${error-prone.version}</version>
                </path>
                <path>
                  <groupId>com.uber.nullaway</groupId>
                  <artifactId>nullaway</artifactId>
                  <version>${nullaway.version}</version>
                </path>
              </annotationProcessorPaths>
            </configuration>
            <executions>
              <execution>
                <id>default-testCompile</id>
                <configuration>
                  <compilerArgs>
                    <arg>-XDcompilePolicy=simple</arg>
                    <arg>--should-stop=ifError=FLOW</arg>
                    <arg>-Xplugin:ErrorProne -Xep:NullAway:OFF -XepOpt:NullAway:OnlyNullMarked=true</arg>
                  </compilerArgs>
                </configuration>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>
  </profiles>
</project>
