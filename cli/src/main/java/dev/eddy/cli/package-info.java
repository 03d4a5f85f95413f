/// The eddy command: its subcommands, their options, and the files that they read and write.
package dev.eddy.cli;
