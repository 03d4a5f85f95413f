/// Turns columns into a Vortex file: segments, dictionaries, zone maps, layouts and the footer.
package dev.eddy.io.write.file;
