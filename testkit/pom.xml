<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.eddy</groupId>
    <artifactId>eddy-parent</artifactId>
    <version>0.2.0</version>
  </parent>

  <!-- src/shared/java holds what several modules' tests share. It is not a jar: its fixtures use Eddy's API,
       and the tests of the modules behind that API use the fixtures, so Maven would see a cycle. Instead the
       parent pom adds the folder to every module's test sources. Each module compiles dev.eddy.testkit, which
       needs nothing of Eddy, and the subpackages (or the class Internals) that its property eddy.testkit lists.

       This module checks the folder's format, and runs the tests of the kit itself. It is never published. -->
  <artifactId>eddy-testkit</artifactId>
  <description>Fixtures, the plain evaluator and the garbage meter, for the tests of other modules.</description>

  <properties>
    <maven.deploy.skip>true</maven.deploy.skip>
    <maven.install.skip>true</maven.install.skip>
  </properties>

  <build>
    <plugins>
      <plugin>
        <groupId>com.diffplug.spotless</groupId>
        <artifactId>spotless-maven-plugin</artifactId>
        <configuration>
          <java>
            <includes>
              <include>src/*/java/**/*.java</include>
            </includes>
          </java>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
