/// Reads Vortex files over HTTP, by range requests.
package dev.eddy.http;
