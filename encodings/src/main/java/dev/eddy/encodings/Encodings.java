package dev.eddy.encodings;

import dev.eddy.data.DataType;
import dev.eddy.encodings.alp.AlpArray;
import dev.eddy.encodings.alp.AlpRdArray;
import dev.eddy.encodings.array.ArrayNode;
import dev.eddy.encodings.array.EncodedArray;
import dev.eddy.encodings.bitpacked.BitPackedArray;
import dev.eddy.encodings.chunked.ChunkedArray;
import dev.eddy.encodings.constant.ConstantArray;
import dev.eddy.encodings.datetime.DateTimePartsArray;
import dev.eddy.encodings.decimal.DecimalArray;
import dev.eddy.encodings.delta.DeltaArray;
import dev.eddy.encodings.dict.DictArray;
import dev.eddy.encodings.frame.FrameOfReferenceArray;
import dev.eddy.encodings.fsst.FsstArray;
import dev.eddy.encodings.nested.FixedSizeListArray;
import dev.eddy.encodings.nested.ListArray;
import dev.eddy.encodings.nested.StructArray;
import dev.eddy.encodings.onpair.OnPairArray;
import dev.eddy.encodings.paged.PagedArray;
import dev.eddy.encodings.patched.PatchedArray;
import dev.eddy.encodings.pco.PcoPages;
import dev.eddy.encodings.plain.BoolArray;
import dev.eddy.encodings.plain.ByteBoolArray;
import dev.eddy.encodings.plain.ExtensionArray;
import dev.eddy.encodings.plain.MaskedArray;
import dev.eddy.encodings.plain.NullArray;
import dev.eddy.encodings.plain.PrimitiveArray;
import dev.eddy.encodings.plain.RelabelledArray;
import dev.eddy.encodings.plain.VarBinArray;
import dev.eddy.encodings.plain.VarBinViewArray;
import dev.eddy.encodings.rle.RleArray;
import dev.eddy.encodings.runend.RunEndArray;
import dev.eddy.encodings.sequence.SequenceArray;
import dev.eddy.encodings.sparse.SparseArray;
import dev.eddy.encodings.variant.ParquetVariantArray;
import dev.eddy.encodings.variant.VariantArray;
import dev.eddy.encodings.zigzag.ZigZagArray;
import dev.eddy.encodings.zstd.ZstdBuffers;
import dev.eddy.encodings.zstd.ZstdFrames;
import dev.eddy.error.UnsupportedException;

/// The array encodings that Eddy reads, by their id in a file.
public final class Encodings {
  private Encodings() {}

  public static EncodedArray parse(ArrayNode node) {
    if (node.type().kind() == DataType.Kind.UNSUPPORTED) {
      throw new UnsupportedException("this release of Eddy cannot read the type " + node.type());
    }
    return switch (node.encoding()) {
      case "fastlanes.bitpacked" -> new BitPackedArray(node);
      case "fastlanes.delta" -> new DeltaArray(node);
      case "fastlanes.for" -> new FrameOfReferenceArray(node);
      case "fastlanes.rle" -> new RleArray(node);
      case "vortex.alp" -> new AlpArray(node);
      case "vortex.alprd" -> new AlpRdArray(node);
      case "vortex.bool" -> new BoolArray(node);
      case "vortex.bytebool" -> new ByteBoolArray(node);
      case "vortex.chunked" -> new ChunkedArray(node);
      case "vortex.constant" -> new ConstantArray(node);
      case "vortex.datetimeparts" -> new DateTimePartsArray(node);
      case "vortex.decimal" -> DecimalArray.plain(node);
      case "vortex.decimal_byte_parts" -> DecimalArray.byteParts(node);
      case "vortex.dict" -> new DictArray(node);
      case "vortex.ext" -> new ExtensionArray(node);
      case "vortex.fixed_size_list" -> new FixedSizeListArray(node);
      case "vortex.fsst" -> new FsstArray(node);
      case "vortex.list" -> ListArray.contiguous(node);
      case "vortex.listview" -> ListArray.views(node);
      case "vortex.map" -> RelabelledArray.map(node);
      case "vortex.masked" -> new MaskedArray(node);
      case "vortex.null" -> new NullArray(node);
      case "vortex.onpair" -> new OnPairArray(node);
      case "vortex.parquet.variant" -> new ParquetVariantArray(node);
      case "vortex.patched" -> new PatchedArray(node);
      case "vortex.pco" -> new PagedArray(node, new PcoPages(node));
      case "vortex.primitive" -> PrimitiveArray.parse(node);
      case "vortex.runend" -> new RunEndArray(node);
      case "vortex.sequence" -> new SequenceArray(node);
      case "vortex.sparse" -> new SparseArray(node);
      case "vortex.struct" -> new StructArray(node);
      case "vortex.varbin" -> new VarBinArray(node);
      case "vortex.varbinview" -> new VarBinViewArray(node);
      case "vortex.variant" -> VariantArray.parse(node);
      case "vortex.zigzag" -> new ZigZagArray(node);
      case "vortex.zstd" -> new PagedArray(node, new ZstdFrames(node));
      case "vortex.zstd_buffers" -> ZstdBuffers.parse(node);
      default ->
          throw new UnsupportedException(
              "this release of Eddy cannot read the encoding \"" + node.encoding() + "\"");
    };
  }
}
