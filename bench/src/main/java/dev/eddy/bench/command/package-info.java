/// Times the command line as whole processes, beside Python programs that do the same.
package dev.eddy.bench.command;
