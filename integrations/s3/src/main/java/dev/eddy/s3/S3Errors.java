package dev.eddy.s3;

import dev.eddy.error.CancelledException;
import dev.eddy.error.EddyException;
import dev.eddy.error.EddyIoException;
import java.net.ConnectException;
import java.net.SocketTimeoutException;
import java.net.UnknownHostException;
import java.util.Objects;
import javax.net.ssl.SSLException;
import software.amazon.awssdk.awscore.exception.AwsServiceException;
import software.amazon.awssdk.core.exception.SdkException;

/// Failures in our own words. They have no cause and quote no server, since those may repeat an
/// access key, a signature or a token.
final class S3Errors {
  private S3Errors() {}

  /// @param action such as `read`
  static RuntimeException of(String action, Location place, RuntimeException failure) {
    if (failure instanceof EddyException) {
      return failure;
    }
    if (Thread.currentThread().isInterrupted()) {
      return new CancelledException("interrupted before it could " + action + " " + place);
    }
    for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
      if (cause instanceof EddyIoException own) {
        return own;
      }
    }
    Integer tries = failure instanceof SdkException sdk ? sdk.numAttempts() : null;
    return new EddyIoException(
        "cannot %s %s: %s%s"
            .formatted(
                action,
                place,
                reason(failure),
                tries != null && tries > 1 ? " (tried " + tries + " times)" : ""));
  }

  private static String reason(RuntimeException failure) {
    if (failure instanceof AwsServiceException refusal) {
      return ofStatus(refusal);
    }
    String message = String.valueOf(failure.getMessage());
    if (message.contains("Unable to load credentials")) {
      return "no credentials were found. Set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, or AWS_PROFILE";
    }
    String found = null;
    Throwable root = failure;
    for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
      root = cause;
      found =
          switch (cause) {
            case UnknownHostException _ -> "the host's name cannot be resolved";
            case ConnectException _ -> "the server cannot be reached";
            case SocketTimeoutException _ -> "the server was silent for too long";
            case SSLException _ -> "the TLS connection failed";
            default -> found;
          };
    }
    return found != null ? found : "the request failed (" + root.getClass().getSimpleName() + ")";
  }

  private static String ofStatus(AwsServiceException refusal) {
    String code = refusal.awsErrorDetails() == null ? null : refusal.awsErrorDetails().errorCode();
    String meaning =
        switch (Objects.requireNonNullElse(code, "")) {
          case "NoSuchBucket" -> "there is no such bucket";
          case "InvalidAccessKeyId" -> "the access key is unknown";
          case "SignatureDoesNotMatch" -> "the secret key is wrong";
          case "ExpiredToken" -> "the credentials have expired";
          case "RequestTimeTooSkewed" -> "this machine's clock is wrong";
          case "PermanentRedirect", "AuthorizationHeaderMalformed" ->
              "the bucket is in another region";
          case "InvalidObjectState" -> "the object is archived";
          default ->
              switch (refusal.statusCode()) {
                case 301 -> "the bucket is in another region";
                case 401, 403 -> "access is denied. Check the credentials and their permissions";
                case 404 -> "it is not there";
                case 412 -> "it exists already";
                default -> "the server refused";
              };
        };
    return meaning + " (status " + refusal.statusCode() + ")";
  }
}
