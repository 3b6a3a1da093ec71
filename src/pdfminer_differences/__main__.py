import sys

from pdfminer_differences.cli import main

if __name__ == "__main__":
    sys.exit(main())
