package dev.eddy.testkit.objectstore;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.awscore.defaultsmode.DefaultsMode;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.profiles.ProfileFile;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.S3ClientBuilder;

/// A real S3 server on the loopback interface, with one bucket. Its clients are given their
/// credentials, region and endpoint, so that nothing looks for those elsewhere.
public final class SeaweedFs implements AutoCloseable {
  public static final String BUCKET = "market";
  public static final String ACCESS_KEY = "EDDYTESTACCESSKEY";
  public static final String SECRET_KEY = "eddy-test-secret-key";

  private static final String IDENTITIES =
      """
      {"identities": [{"name": "test", "actions": ["Admin", "Read", "List", "Write"],
        "credentials": [{"accessKey": "%s", "secretKey": "%s"}]}]}
      """;

  private final Process process;
  private final Thread killer;
  public final int port;
  public final S3Client client;

  public SeaweedFs(Path folder) throws IOException, InterruptedException {
    Files.writeString(folder.resolve("s3.json"), IDENTITIES.formatted(ACCESS_KEY, SECRET_KEY));
    List<String> command = new ArrayList<>(List.of(program(), "server", "-s3"));
    command.addAll(
        List.of(
            """
            -dir=. -ip=127.0.0.1 -ip.bind=127.0.0.1 -s3.config=s3.json -s3.port.iceberg=0
            -master.telemetry=false -master.volumeSizeLimitMB=1024 -volume.max=64
            -volume.minFreeSpace=0 -volume.preStopSeconds=0 -filer.localSocket=filer.sock
            -s3.localSocket=s3.sock\
            """
                .split("\\s+")));
    Iterator<Integer> ports = freePorts(8).iterator();
    int last = 0;
    for (String server : List.of("master", "volume", "filer", "s3")) {
      last = ports.next();
      command.add("-" + server + ".port=" + last);
      command.add("-" + server + ".port.grpc=" + ports.next());
    }
    port = last;
    Path log = folder.resolve("weed.log");
    process =
        new ProcessBuilder(command)
            .directory(folder.toFile())
            .redirectErrorStream(true)
            .redirectOutput(log.toFile())
            .start();
    killer = new Thread(process::destroyForcibly);
    Runtime.getRuntime().addShutdownHook(killer);
    client = clientOf(port).build();
    awaitBucket(log);
  }

  /// `.ci/run` installs it in the cache, unless it is on the `PATH`.
  private static String program() {
    Path cached =
        Path.of(System.getenv().getOrDefault("HOME", ""), ".cache/eddy/seaweedfs/bin/weed");
    return Files.isExecutable(cached) ? cached.toString() : "weed";
  }

  /// Below the range that the system hands out, where another connection could take one first.
  private static List<Integer> freePorts(int count) {
    return new Random()
        .ints(10_000, 30_000)
        .distinct()
        .filter(SeaweedFs::isFree)
        .limit(count)
        .boxed()
        .toList();
  }

  private static boolean isFree(int port) {
    try (ServerSocket _ = new ServerSocket(port, 1, InetAddress.getLoopbackAddress())) {
      return true;
    } catch (IOException _) {
      return false;
    }
  }

  private void awaitBucket(Path log) throws IOException, InterruptedException {
    long deadline = System.nanoTime() + TimeUnit.MINUTES.toNanos(2);
    for (boolean made = false; ; Thread.sleep(100)) {
      try {
        if (!made) {
          client.createBucket(r -> r.bucket(BUCKET));
          made = true;
        }
        put("_ready", new byte[1]);
        return;
      } catch (SdkException e) {
        if (!process.isAlive() || System.nanoTime() - deadline > 0) {
          close();
          throw new IOException("SeaweedFS did not start:\n" + Files.readString(log), e);
        }
      }
    }
  }

  /// For the server or a proxy of it.
  public static S3ClientBuilder clientOf(int port) {
    return clientOf(port, ACCESS_KEY, SECRET_KEY);
  }

  public static S3ClientBuilder clientOf(int port, String accessKey, String secretKey) {
    System.setProperty("aws.disableEc2Metadata", "true");
    return S3Client.builder()
        .endpointOverride(URI.create("http://127.0.0.1:" + port))
        .region(Region.US_EAST_1)
        .credentialsProvider(
            StaticCredentialsProvider.create(AwsBasicCredentials.create(accessKey, secretKey)))
        .defaultsMode(DefaultsMode.LEGACY)
        .overrideConfiguration(
            options -> options.defaultProfileFile(ProfileFile.aggregator().build()))
        .forcePathStyle(true);
  }

  /// The same settings, for a child process.
  public static void configure(Map<String, String> environment, int port) {
    environment.keySet().removeIf(name -> name.startsWith("AWS_"));
    environment.put("AWS_ENDPOINT_URL", "http://127.0.0.1:" + port);
    environment.put("AWS_REGION", "us-east-1");
    environment.put("AWS_ACCESS_KEY_ID", ACCESS_KEY);
    environment.put("AWS_SECRET_ACCESS_KEY", SECRET_KEY);
    environment.put("AWS_EC2_METADATA_DISABLED", "true");
    environment.put("AWS_CONFIG_FILE", "/dev/null");
    environment.put("AWS_SHARED_CREDENTIALS_FILE", "/dev/null");
  }

  public static String url(String key) {
    return "s3://" + BUCKET + "/" + key;
  }

  public void put(String key, byte[] bytes) {
    client.putObject(r -> r.bucket(BUCKET).key(key), RequestBody.fromBytes(bytes));
  }

  public byte[] get(String key) {
    return client.getObjectAsBytes(r -> r.bucket(BUCKET).key(key)).asByteArray();
  }

  @Override
  public void close() {
    client.close();
    process.destroyForcibly().onExit().join();
    Runtime.getRuntime().removeShutdownHook(killer);
  }
}
