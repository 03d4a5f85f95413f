/// Turns a logical plan into pipelines.
package dev.eddy.exec.build;
