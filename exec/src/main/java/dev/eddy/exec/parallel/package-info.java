/// Shares a pipeline's scan among threads, and combines their results in row order.
package dev.eddy.exec.parallel;
