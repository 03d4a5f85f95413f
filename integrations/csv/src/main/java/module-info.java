import org.jspecify.annotations.NullMarked;

/// Reads CSV and TSV files, as people save them, into Eddy.
@NullMarked
module dev.eddy.csv {
  requires transitive dev.eddy;
  requires de.siegmar.fastcsv;
  requires static org.jspecify;

  exports dev.eddy.csv;
  exports dev.eddy.csv.cell to
      dev.eddy.cli;
}
