"""Where the program starts. It imports nothing until it can catch Ctrl-C."""

import sys


def start() -> None:
    try:
        from cli.main import main

        main()
    except KeyboardInterrupt:
        stopped = "Stopped. All that was confirmed is saved."
        if "--json" in sys.argv:
            print(f'{{"error": "{stopped}"}}')
            sys.exit(1)
        sys.exit(stopped)


if __name__ == "__main__":
    start()
