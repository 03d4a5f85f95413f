<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.eddy</groupId>
    <artifactId>eddy-parent</artifactId>
    <version>0.2.0</version>
  </parent>

  <artifactId>eddy-encodings</artifactId>
  <description>Vortex's encodings and their kernels.</description>

  <properties>
    <eddy.test.jvmArgs>--add-modules=jdk.incubator.vector -Deddy.checked=true</eddy.test.jvmArgs>
    <eddy.testkit>arrays|kernels</eddy.testkit>
    <maven.javadoc.skip>true</maven.javadoc.skip>
    <eddy.emptyJavadoc>package</eddy.emptyJavadoc>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.eddy</groupId>
      <artifactId>eddy-memory</artifactId>
    </dependency>
    <!-- Only files in compact mode need it. -->
    <dependency>
      <groupId>io.airlift</groupId>
      <artifactId>aircompressor-v3</artifactId>
      <optional>true</optional>
    </dependency>
  </dependencies>
</project>
