/// Reads and writes Vortex files in S3, through the AWS SDK.
package dev.eddy.s3;
