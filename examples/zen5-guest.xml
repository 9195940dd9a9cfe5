<?xml version="1.0" encoding="UTF-8"?>
<cpucacheconfig version="1">
  <host arch="x86_64" cpu="AMD EPYC" vendor="AuthenticAMD" family="26" model="2" stepping="1" hypervisor="KVM" packages="1" cores="2" threads-per-core="1" numa-nodes="1" fingerprint="4b5b506ad35109ac"/>
  <run sources="cpuid,sysfs,hwloc,timing" checksum="d1cec861047a0255"/>
  <core cpus="0-1" cycle-ps="233">
    <cache level="1" type="data" size="49152" ways="12" line="64" shared-by="1" latency-ps="932" stream-ps="71">
      <evidence source="cpuid" size="49152" ways="12" line="64"/>
      <evidence source="sysfs" size="49152" ways="12" line="64"/>
      <evidence source="hwloc" size="49152" ways="12" line="64"/>
      <evidence source="timing" size="49152" ways="12" line="64"/>
    </cache>
    <cache level="1" type="instruction" size="32768" ways="8" line="64" shared-by="1" miss-ps="2379">
      <evidence source="cpuid" size="32768" ways="8" line="64"/>
      <evidence source="sysfs" size="32768" ways="8" line="64"/>
      <evidence source="hwloc" size="32768" ways="8" line="64"/>
      <evidence source="timing" size="32768" ways="8" line="64"/>
    </cache>
    <cache level="2" type="unified" size="1048576" ways="16" line="64" shared-by="1" latency-ps="3252" stream-ps="241">
      <evidence source="cpuid" size="1048576" ways="16" line="64"/>
      <evidence source="sysfs" size="1048576" ways="16" line="64"/>
      <evidence source="hwloc" size="1048576" ways="16" line="64"/>
      <evidence source="timing" size="1048576" ways="16" line="64"/>
    </cache>
    <cache level="3" type="unified" size="33554432" ways="16" line="64" shared-by="2" shared-cpus="0-1" effective-size-at-least="8388608" latency-ps="10954" stream-ps="549">
      <evidence source="cpuid" size="33554432" ways="16" line="64"/>
      <evidence source="sysfs" size="33554432" ways="16" line="64"/>
      <evidence source="hwloc" size="33554432" ways="16" line="64"/>
      <unknown reason="only a thorough run times the geometry of a shared cache"/>
    </cache>
    <memory latency-ps="138333" stream-ps="1496" parallelism="22"/>
    <instruction min-ps="45" max-ps="233"/>
    <penalty branch-miss-ps="4993" atomic-ps="4653"/>
    <pipeline width="8" window="204"/>
    <operation name="integer-multiply" latency-ps="699" throughput-ps="78"/>
    <operation name="integer-divide" latency-ps="3025" throughput-ps="1637"/>
    <operation name="float-add" latency-ps="467" throughput-ps="117"/>
    <operation name="float-multiply" latency-ps="699" throughput-ps="117"/>
    <operation name="float-divide" latency-ps="3040" throughput-ps="934"/>
    <operation name="float-sqrt" latency-ps="4674" throughput-ps="1747"/>
    <operation name="vector-add" latency-ps="466" throughput-ps="59"/>
    <operation name="load" throughput-ps="59"/>
    <operation name="store" latency-ps="1631" throughput-ps="117"/>
    <operation name="stack-store" latency-ps="1"/>
    <operation name="float-store" latency-ps="2097" throughput-ps="117"/>
    <operation name="taken-branch" throughput-ps="117"/>
    <operation name="system-call" latency-ps="134534"/>
    <operation name="float-load" throughput-ps="117"/>
    <operation name="call" throughput-ps="930"/>
    <operation name="conflict-miss" throughput-ps="1878"/>
    <tlb level="1" entries="96" page-size="4096" miss-ps="1624"/>
    <tlb level="2" entries="4096" page-size="4096" miss-ps="9865"/>
  </core>
</cpucacheconfig>
