"""usage: zip_program.py FOLDER MODULE:FUNCTION OUTPUT

Makes one executable file of the Python package in FOLDER."""

import sys
import zipapp

folder, main, output = sys.argv[1:]
zipapp.create_archive(folder, output, "/usr/bin/env python3", main, lambda path: "__pycache__" not in path.parts)
