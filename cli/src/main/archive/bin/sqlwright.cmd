@echo off
rem Starts sqlwright. JAVA_HOME chooses the Java; JAVA_OPTS and SQLWRIGHT_OPTS add JVM options.
setlocal
set "JAVA=java"
if defined JAVA_HOME set "JAVA=%JAVA_HOME%\bin\java"
"%JAVA%" -Xlog:disable -XX:-UsePerfData -XX:+UseSerialGC -XX:MaxRAMPercentage=60 %JAVA_OPTS% %SQLWRIGHT_OPTS% -jar "%~dp0..\lib\sqlwright.jar" %*
exit /b %ERRORLEVEL%
