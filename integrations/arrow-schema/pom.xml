<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.eddy</groupId>
    <artifactId>eddy-parent</artifactId>
    <version>0.2.0</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>

  <artifactId>eddy-arrow-schema</artifactId>
  <description>What Arrow's schemas and pandas' metadata mean to Eddy. Internal to eddy-arrow and eddy-parquet.</description>

  <properties>
    <maven.javadoc.skip>true</maven.javadoc.skip>
    <eddy.emptyJavadoc>package</eddy.emptyJavadoc>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.eddy</groupId>
      <artifactId>eddy</artifactId>
    </dependency>
    <dependency>
      <groupId>org.apache.arrow</groupId>
      <artifactId>arrow-format</artifactId>
    </dependency>
    <!-- Of the same series as the Jackson that Arrow Java brings. -->
    <dependency>
      <groupId>com.fasterxml.jackson.jr</groupId>
      <artifactId>jackson-jr-objects</artifactId>
      <version>2.21.9</version>
    </dependency>
  </dependencies>
</project>
