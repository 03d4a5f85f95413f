/// Opens a Vortex file: finds and checks its metadata, and reads its type and statistics.
package dev.eddy.io.file;
