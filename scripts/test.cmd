@echo off
rem Runs the tests that are meant for Windows, setting them up first. Arguments go to pytest.
setlocal
call "%~dp0setup.cmd" dev
if errorlevel 1 exit /b 1
cd /d "%~dp0.."
.venv\Scripts\python.exe -m pytest -q -rs @tests/windows.txt %*
exit /b %errorlevel%
