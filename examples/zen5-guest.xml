<?xml version="1.0" encoding="UTF-8"?>
<cpucacheconfig version="1">
  <host arch="x86_64" cpu="AMD EPYC" vendor="AuthenticAMD" family="26" model="2" stepping="1" hypervisor="KVM" packages="1" cores="2" threads-per-core="1" numa-nodes="1" fingerprint="4b5b506ad35109ac"/>
  <run sources="cpuid,sysfs,hwloc,timing" checksum="a53af87925fb745a"/>
  <core cpus="0-1" cycle-ps="232">
    <cache level="1" type="data" size="49152" ways="12" line="64" shared-by="1" latency-ps="927" stream-ps="71">
      <evidence source="cpuid" size="49152" ways="12" line="64"/>
      <evidence source="sysfs" size="49152" ways="12" line="64"/>
      <evidence source="hwloc" size="49152" ways="12" line="64"/>
      <evidence source="timing" size="49152" ways="12" line="64"/>
    </cache>
    <cache level="1" type="instruction" size="32768" ways="8" line="64" shared-by="1" miss-ps="2614">
      <evidence source="cpuid" size="32768" ways="8" line="64"/>
      <evidence source="sysfs" size="32768" ways="8" line="64"/>
      <evidence source="hwloc" size="32768" ways="8" line="64"/>
      <evidence source="timing" size="32768" ways="8" line="64"/>
    </cache>
    <cache level="2" type="unified" size="1048576" ways="16" line="64" shared-by="1" latency-ps="3227" stream-ps="240">
      <evidence source="cpuid" size="1048576" ways="16" line="64"/>
      <evidence source="sysfs" size="1048576" ways="16" line="64"/>
      <evidence source="hwloc" size="1048576" ways="16" line="64"/>
      <evidence source="timing" size="1048576" ways="16" line="64"/>
    </cache>
    <cache level="3" type="unified" size="33554432" ways="16" line="64" shared-by="2" shared-cpus="0-1" effective-size-at-least="16777216" latency-ps="10850" stream-ps="487">
      <evidence source="cpuid" size="33554432" ways="16" line="64"/>
      <evidence source="sysfs" size="33554432" ways="16" line="64"/>
      <evidence source="hwloc" size="33554432" ways="16" line="64"/>
      <unknown reason="only a thorough run times the geometry of a shared cache"/>
    </cache>
    <memory latency-ps="134694" stream-ps="1465" parallelism="22"/>
    <instruction min-ps="44" max-ps="232"/>
    <penalty branch-miss-ps="4958" atomic-ps="4632"/>
    <pipeline width="8" window="204"/>
    <operation name="integer-multiply" latency-ps="695" throughput-ps="78"/>
    <operation name="integer-divide" latency-ps="3010" throughput-ps="1629"/>
    <operation name="float-add" latency-ps="464" throughput-ps="116"/>
    <operation name="float-multiply" latency-ps="695" throughput-ps="117"/>
    <operation name="float-divide" latency-ps="3025" throughput-ps="930"/>
    <operation name="float-sqrt" latency-ps="4653" throughput-ps="1739"/>
    <operation name="vector-add" latency-ps="461" throughput-ps="58"/>
    <operation name="load" throughput-ps="58"/>
    <operation name="store" latency-ps="1623" throughput-ps="116"/>
    <operation name="stack-store" latency-ps="1"/>
    <operation name="float-store" latency-ps="2098" throughput-ps="117"/>
    <operation name="taken-branch" throughput-ps="117"/>
    <operation name="system-call" latency-ps="133325"/>
    <operation name="float-load" throughput-ps="116"/>
    <operation name="call" throughput-ps="934"/>
    <operation name="conflict-miss" throughput-ps="1873"/>
    <tlb level="1" entries="96" page-size="4096" miss-ps="1617"/>
    <tlb level="2" entries="4096" page-size="4096" miss-ps="9762"/>
  </core>
</cpucacheconfig>
