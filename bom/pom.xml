<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <!-- It has no parent, whose versions of other libraries would be forced on whoever imports it. -->
  <groupId>dev.eddy</groupId>
  <artifactId>eddy-bom</artifactId>
  <version>0.1.0</version>
  <packaging>pom</packaging>

  <description>Keeps Eddy's artifacts at one version.</description>

  <licenses>
    <license>
      <name>Apache-2.0</name>
      <url>https://www.apache.org/licenses/LICENSE-2.0.txt</url>
    </license>
  </licenses>

  <dependencyManagement>
    <dependencies>
      <dependency>
        <groupId>dev.eddy</groupId>
        <artifactId>eddy</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.eddy</groupId>
        <artifactId>eddy-memory</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.eddy</groupId>
        <artifactId>eddy-encodings</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.eddy</groupId>
        <artifactId>eddy-io</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.eddy</groupId>
        <artifactId>eddy-table</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.eddy</groupId>
        <artifactId>eddy-plan</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.eddy</groupId>
        <artifactId>eddy-arrow</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.eddy</groupId>
        <artifactId>eddy-arrow-schema</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.eddy</groupId>
        <artifactId>eddy-chronicle</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.eddy</groupId>
        <artifactId>eddy-csv</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.eddy</groupId>
        <artifactId>eddy-http</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.eddy</groupId>
        <artifactId>eddy-parquet</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.eddy</groupId>
        <artifactId>eddy-spark</artifactId>
        <version>${project.version}</version>
      </dependency>
    </dependencies>
  </dependencyManagement>
</project>
