/// The built-in targets of a writer: a path, which is replaced atomically, and a channel.
package dev.eddy.io.write.sink;
