import org.jspecify.annotations.NullMarked;

/// Reads and writes Vortex files in S3, through the AWS SDK.
@NullMarked
module dev.eddy.s3 {
  requires transitive dev.eddy;
  requires transitive software.amazon.awssdk.services.s3;
  requires software.amazon.awssdk.awscore;
  requires software.amazon.awssdk.core;
  requires software.amazon.awssdk.http;
  requires software.amazon.awssdk.retries;
  requires software.amazon.awssdk.retries.api;
  requires software.amazon.awssdk.utils;
  requires static org.jspecify;

  exports dev.eddy.s3;
}
