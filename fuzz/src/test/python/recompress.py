"""Has the installed release write Vortex files' rows afresh, with its defaults: recompress.py IN OUT [IN OUT]..."""

import sys

import pyarrow as pa
import vortex as vx
import vortex.io

for source, target in zip(sys.argv[1::2], sys.argv[2::2], strict=True):
    # By way of Arrow, so that none of the old file's encodings survive.
    batches = vx.open(source).to_arrow()
    vx.io.write(pa.RecordBatchReader.from_batches(batches.schema, iter(batches)), target)
