package dev.eddy.io.verify;

import java.util.List;

/// What a [Verifier] did, and what it found wrong.
///
/// @param hasChecksums false for a file that Eddy did not write, or a later release with other
///   checksums
/// @param checksums the blocks of segments whose checksum held; the metadata's held when it was
///   opened
/// @param values the values decoded, those of dictionaries and zone tables included
/// @param statistics the bounds and counts, of zones and of the file, tested against the data
/// @param indexes the stored indexes tested against the data
/// @param problems the first hundred, each naming its column and place
public record Report(
    boolean hasChecksums,
    long rows,
    long segments,
    long checksums,
    long values,
    long statistics,
    int indexes,
    List<String> problems) {
  public boolean isSound() {
    return problems.isEmpty();
  }
}
