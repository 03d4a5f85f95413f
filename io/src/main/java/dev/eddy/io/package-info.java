/// The API for storage of your own: a source to read a file from, and a sink to write one to.
package dev.eddy.io;
