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

  <artifactId>eddy-spark</artifactId>
  <description>A Spark data source that reads and writes Vortex files.</description>

  <properties>
    <!-- Most of the tests' time is Spark's warm-up, which the optimizing compiler only lengthens. -->
    <eddy.test.jvmArgs>${eddy.spark.jvmArgs} -XX:TieredStopAtLevel=1</eddy.test.jvmArgs>
    <maven.javadoc.skip>true</maven.javadoc.skip>
    <eddy.emptyJavadoc>package</eddy.emptyJavadoc>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.eddy</groupId>
      <artifactId>eddy</artifactId>
      <exclusions>
        <!-- Spark brings its own. -->
        <exclusion>
          <groupId>org.roaringbitmap</groupId>
          <artifactId>RoaringBitmap</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
    <dependency>
      <groupId>org.apache.spark</groupId>
      <artifactId>spark-sql_2.13</artifactId>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>dev.vortex</groupId>
      <artifactId>vortex-jni</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.apache.arrow</groupId>
      <artifactId>arrow-c-data</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.airlift</groupId>
      <artifactId>aircompressor-v3</artifactId>
      <scope>test</scope>
    </dependency>
    <!-- For bin/test-spark, which runs the tests on another release of Spark. -->
    <dependency>
      <groupId>org.junit.platform</groupId>
      <artifactId>junit-platform-console</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <!-- Spark loads these classes on any JDK, so they are deleted and compiled again, for the oldest that it runs on. -->
      <plugin>
        <artifactId>maven-clean-plugin</artifactId>
        <version>3.4.0</version>
        <executions>
          <execution>
            <phase>compile</phase>
            <goals>
              <goal>clean</goal>
            </goals>
            <configuration>
              <excludeDefaultDirectories>true</excludeDefaultDirectories>
              <filesets>
                <fileset>
                  <directory>${project.build.outputDirectory}</directory>
                  <includes>
                    <include>**/EddyExtensions.class</include>
                    <include>**/EddyFileFormat.class</include>
                    <include>**/Requirements.class</include>
                  </includes>
                </fileset>
              </filesets>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <executions>
          <execution>
            <id>java-17</id>
            <goals>
              <goal>compile</goal>
            </goals>
            <configuration>
              <release>17</release>
              <proc>none</proc>
              <implicit>none</implicit>
              <includes>
                <include>**/EddyExtensions.java</include>
                <include>**/EddyFileFormat.java</include>
                <include>**/Requirements.java</include>
              </includes>
              <useIncrementalCompilation>false</useIncrementalCompilation>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <!-- Spark's jars share packages, so this cannot be a module. -->
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <configuration>
          <archive>
            <manifestEntries>
              <Automatic-Module-Name>dev.eddy.spark</Automatic-Module-Name>
            </manifestEntries>
          </archive>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <configuration>
          <useManifestOnlyJar>false</useManifestOnlyJar>
          <!-- Spark listens on loopback alone, and starts executors from an empty home. -->
          <environmentVariables>
            <SPARK_LOCAL_IP>127.0.0.1</SPARK_LOCAL_IP>
            <SPARK_LOCAL_HOSTNAME>localhost</SPARK_LOCAL_HOSTNAME>
            <SPARK_HOME>${project.build.directory}/spark-home</SPARK_HOME>
            <SPARK_SCALA_VERSION>2.13</SPARK_SCALA_VERSION>
          </environmentVariables>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
