/// Reads and writes the FlatBuffers and Protocol Buffers that Vortex keeps its metadata in.
package dev.eddy.encodings.wire;
