"""Has the installed release write a Vortex file's rows afresh, with its defaults: recompress.py IN OUT"""

import sys

import pyarrow as pa
import vortex as vx
import vortex.io

# By way of Arrow, so that none of the old file's encodings survive.
batches = vx.open(sys.argv[1]).to_arrow()
vx.io.write(pa.RecordBatchReader.from_batches(batches.schema, iter(batches)), sys.argv[2])
