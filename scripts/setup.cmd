@echo off
rem Finds a Python that is new enough, and has it bring .venv in line with requirements.lock.
rem `scripts\setup dev` adds what the tests need. PYTHON names a Python to try first.
setlocal
set "kind=%~1"
if not defined kind set "kind=run"
set "prepare=%~dp0prepare.py"
set "own=%~dp0..\.venv\Scripts\python.exe"
if not exist "%own%" goto find
"%own%" -I -S "%prepare%" %kind% ready 2>nul
if "%errorlevel%"=="0" exit /b 0

:find
if defined PYTHON call :try "%PYTHON%"
call :try py
call :try python
call :try python3
if defined found goto prepare
uv python install 3.13 >nul 2>nul
if not "%errorlevel%"=="0" goto missing
for /f "delims=" %%p in ('uv python find --system 3.13') do call :try "%%p"
if not defined found goto missing

:prepare
call "%found%" -I "%prepare%" %kind%
exit /b %errorlevel%

:missing
echo casekeeper needs Python 3.11 or later. Install it with `winget install Python.Python.3.13`, and try again in a new window. 1>&2
exit /b 1

:try
if defined found exit /b 0
call "%~1" -I -c "import sys, ensurepip, sqlite3; sys.exit(sys.version_info < (3, 11))" <nul >nul 2>nul
if "%errorlevel%"=="0" set "found=%~1"
exit /b 0
