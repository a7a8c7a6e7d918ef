"""`python -m fasttopic`."""

from fasttopic.cli import main

if __name__ == "__main__":
    main()
