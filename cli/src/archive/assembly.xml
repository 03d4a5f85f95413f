<?xml version="1.0" encoding="UTF-8"?>
<assembly xmlns="http://maven.apache.org/ASSEMBLY/2.2.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
          xsi:schemaLocation="http://maven.apache.org/ASSEMBLY/2.2.0 https://maven.apache.org/xsd/assembly-2.2.0.xsd">
  <id>cli</id>
  <formats>
    <format>tar.gz</format>
    <format>zip</format>
  </formats>
  <files>
    <file>
      <source>src/archive/bin/eddy</source>
      <outputDirectory>bin</outputDirectory>
      <fileMode>0755</fileMode>
    </file>
    <file>
      <source>src/archive/bin/eddy.cmd</source>
      <outputDirectory>bin</outputDirectory>
      <lineEnding>crlf</lineEnding>
    </file>
  </files>
  <fileSets>
    <fileSet>
      <directory>..</directory>
      <outputDirectory/>
      <includes>
        <include>LICENSE</include>
        <include>README.md</include>
        <include>CHANGELOG.md</include>
        <include>CONTRIBUTING.md</include>
        <include>docs/**</include>
        <include>bin/lib/jdk.sh</include>
        <include>bin/lib/launch.sh</include>
      </includes>
    </fileSet>
    <fileSet>
      <directory>src/archive/licenses</directory>
      <outputDirectory>licenses</outputDirectory>
    </fileSet>
  </fileSets>
  <!-- Each library stays in its own jar, with its licence. JLine's jars lack theirs, which is in licenses/. -->
  <dependencySets>
    <dependencySet>
      <outputDirectory>lib</outputDirectory>
    </dependencySet>
  </dependencySets>
</assembly>
