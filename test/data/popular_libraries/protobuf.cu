// nvcc: -lprotobuf
#include <google/protobuf/struct.pb.h>
#include <google/protobuf/text_format.h>

#include "check.cuh"

int main() {
  google::protobuf::Struct sent, received;
  (*sent.mutable_fields())["size"].set_number_value(2.5);
  HOLDS(received.ParseFromString(sent.SerializeAsString()));
  HOLDS(received.fields().at("size").number_value() == 2.5);
  return verdict();
}
