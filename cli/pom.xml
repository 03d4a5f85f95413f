<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.eddy</groupId>
    <artifactId>eddy-parent</artifactId>
    <version>0.2.0</version>
  </parent>

  <artifactId>eddy-cli</artifactId>
  <description>The eddy command.</description>

  <properties>
    <eddy.test.jvmArgs>--add-opens=java.base/java.nio=ALL-UNNAMED --sun-misc-unsafe-memory-access=allow</eddy.test.jvmArgs>
    <eddy.testkit>objectstore</eddy.testkit>
    <maven.javadoc.skip>true</maven.javadoc.skip>
    <eddy.emptyJavadoc>package</eddy.emptyJavadoc>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.eddy</groupId>
      <artifactId>eddy</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.eddy</groupId>
      <artifactId>eddy-arrow</artifactId>
      <exclusions>
        <!-- Native libraries, which files do not need. -->
        <exclusion>
          <groupId>org.apache.arrow</groupId>
          <artifactId>arrow-c-data</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
    <dependency>
      <groupId>dev.eddy</groupId>
      <artifactId>eddy-csv</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.eddy</groupId>
      <artifactId>eddy-parquet</artifactId>
    </dependency>
    <dependency>
      <groupId>info.picocli</groupId>
      <artifactId>picocli</artifactId>
    </dependency>
    <dependency>
      <groupId>io.airlift</groupId>
      <artifactId>aircompressor-v3</artifactId>
    </dependency>
    <dependency>
      <groupId>org.jline</groupId>
      <artifactId>jline-reader</artifactId>
    </dependency>
    <dependency>
      <groupId>org.jline</groupId>
      <artifactId>jline-terminal</artifactId>
    </dependency>
    <dependency>
      <groupId>org.jline</groupId>
      <artifactId>jline-terminal-ffm</artifactId>
      <scope>runtime</scope>
    </dependency>
    <!-- JNI libraries. JLine's module requires them, but its FFM provider does not, so they are not shipped. -->
    <dependency>
      <groupId>org.jline</groupId>
      <artifactId>jline-native</artifactId>
      <scope>provided</scope>
    </dependency>
    <!-- The compiler resolves every module that eddy-arrow requires. This one is not shipped. -->
    <dependency>
      <groupId>org.apache.arrow</groupId>
      <artifactId>arrow-c-data</artifactId>
      <scope>provided</scope>
    </dependency>
    <!-- Arrow logs through SLF4J, which warns if nothing listens. -->
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-nop</artifactId>
      <scope>runtime</scope>
    </dependency>
    <dependency>
      <groupId>dev.eddy</groupId>
      <artifactId>eddy-http</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.eddy</groupId>
      <artifactId>eddy-s3</artifactId>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <!-- One jar with its dependencies, for bin/eddy. -->
      <plugin>
        <artifactId>maven-shade-plugin</artifactId>
        <version>3.6.1</version>
        <configuration>
          <outputFile>${project.build.directory}/app.jar</outputFile>
          <createDependencyReducedPom>false</createDependencyReducedPom>
          <transformers>
            <transformer implementation="org.apache.maven.plugins.shade.resource.ServicesResourceTransformer"/>
            <transformer implementation="org.apache.maven.plugins.shade.resource.ManifestResourceTransformer">
              <mainClass>dev.eddy.cli.Main</mainClass>
              <manifestEntries>
                <Implementation-Version>${project.version}</Implementation-Version>
                <!-- For Arrow. As a JVM flag, it would cost the AOT cache its linked classes. -->
                <Add-Opens>java.base/java.nio</Add-Opens>
                <Enable-Native-Access>ALL-UNNAMED</Enable-Native-Access>
                <Multi-Release>true</Multi-Release>
              </manifestEntries>
            </transformer>
          </transformers>
          <filters>
            <filter>
              <artifact>*:*</artifact>
              <excludes>
                <exclude>**/module-info.class</exclude>
                <exclude>META-INF/MANIFEST.MF</exclude>
                <exclude>META-INF/maven/**</exclude>
              </excludes>
            </filter>
          </filters>
        </configuration>
        <executions>
          <execution>
            <goals>
              <goal>shade</goal>
            </goals>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <profile>
      <id>release</id>
      <build>
        <plugins>
          <plugin>
            <artifactId>maven-assembly-plugin</artifactId>
            <version>3.7.1</version>
            <configuration>
              <descriptors>
                <descriptor>src/archive/assembly.xml</descriptor>
              </descriptors>
              <finalName>eddy-${project.version}</finalName>
              <appendAssemblyId>false</appendAssemblyId>
              <attach>false</attach>
            </configuration>
            <executions>
              <execution>
                <phase>package</phase>
                <goals>
                  <goal>single</goal>
                </goals>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>
  </profiles>
</project>
