@echo off
rem Runs casekeeper from this checkout, setting it up first if need be.
setlocal
call "%~dp0setup.cmd"
if errorlevel 1 exit /b 1
set "CASEKEEPER_COMMAND=%~dpn0"
"%~dp0..\.venv\Scripts\python.exe" -P -m cli %*
exit /b %errorlevel%
