@echo off
rem The eddy command. It needs Java 25, in JAVA_HOME or on the PATH. EDDY_JAVA_OPTS adds options for the JVM.
setlocal
set "EDDY_JAVA=java"
if defined JAVA_HOME set "EDDY_JAVA=%JAVA_HOME%\bin\java"
"%EDDY_JAVA%" -Xlog:disable -XX:+DisplayVMOutputToStderr -XX:+UseSerialGC --enable-native-access=ALL-UNNAMED ^
  --sun-misc-unsafe-memory-access=allow --add-opens=java.base/java.nio=ALL-UNNAMED %EDDY_JAVA_OPTS% ^
  -cp "%~dp0..\lib\*" dev.eddy.cli.Main %*
exit /b %ERRORLEVEL%
