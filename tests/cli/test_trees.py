"""sysfs trees and hwloc exports of each kind that has broken other tools."""
from harness import FIXTURES, Case, geometry

K = 1024
L1 = {"level": 1, "type": "Data", "size": "32K", "ways_of_associativity": 8, "coherency_line_size": 64}
L2 = {**L1, "level": 2, "type": "Unified", "size": "1024K", "ways_of_associativity": 16}
L3 = {**L2, "level": 3, "size": "8192K"}


class Sysfs(Case):
    def put(self, name, value):
        self.write(f"root/sys/devices/system/cpu/{name}", f"{value}\n")

    def add(self, cpu, *caches):
        self.put(f"cpu{cpu}/uevent", "")
        for index, cache in enumerate(caches):
            for name, value in cache.items():
                self.put(f"cpu{cpu}/cache/index{index}/{name}", value)

    def cores(self, *options):
        return self.json("--sysfs-root", "root", *options)["cores"]

    def test_levels_with_no_sizes_stay_unknown(self):
        self.add(0, {"level": 1, "type": "Data"}, {**L2, "size": "0K", "ways_of_associativity": 0})
        self.assertEqual(geometry(self.cores()[0]),
                         {(1, "data"): (None, None, None), (2, "unified"): (None, None, 64)})
        self.refused("--sysfs-root", "root", "--format", "valgrind", saying=["known size"])

    def test_no_cache_folder_says_so(self):
        self.add(0)
        self.assertIn("describes no caches", self.call("--sysfs-root", "root").stderr)
        self.assertEqual(self.cores(), [{"cpus": "0", "caches": []}])

    def test_masks_and_folders_stand_in_for_lists(self):
        for cpu in (2, 3, 40):
            self.add(cpu, {**L2, "shared_cpu_map": "00000100,0000000c"})
        core, = self.cores()
        self.assertEqual((core["cpus"], core["caches"][0]["shared_by"]), ("2-3,40", 3))

    def test_uneven_sharing_is_listed_and_not_counted(self):
        for cpu, sharers in enumerate(["0", "1-2", "1-2"]):
            self.add(cpu, {**L1, "shared_cpu_list": cpu}, {**L2, "shared_cpu_list": sharers})
        self.call("--sysfs-root", "root", "--out", "out.xml")
        self.assert_valid("out.xml")
        core, = self.json("show", "out.xml")["cores"]
        self.assertEqual([(c.get("shared_by"), c.get("shared_cpus")) for c in core["caches"]],
                         [(1, None), (None, "0;1-2")])

    def test_topology_counts_what_is_online_and_a_cache_across_packages_is_marked(self):
        for cpu in range(6):
            self.add(cpu, {**L3, "shared_cpu_list": "0-5"})
            self.put(f"cpu{cpu}/topology/physical_package_id", 36 * (cpu // 4))
            self.put(f"cpu{cpu}/topology/thread_siblings_list", f"{cpu & ~1}-{cpu | 1}")
        self.put("online", "0-4")
        for node in (0, 2):
            self.put(f"../node/node{node}/cpulist", "")
        machine = self.json("--sysfs-root", "root")
        self.assertEqual([machine["host"][key] for key in ("packages", "cores", "threads_per_core", "numa_nodes")],
                         [2, 3, 2, 2])
        l3, = machine["cores"][0]["caches"]
        self.assertEqual((l3["shared_by"], l3["shared_cpus"], l3["spans_packages"]), (5, "0-4", True))
        self.put("online", "0-3")
        self.assertNotIn("spans_packages", self.cores()[0]["caches"][0])

    def test_s390_lists_its_shared_caches_only_in_cpuinfo(self):
        self.add(0, L1)
        self.write("root/proc/cpuinfo",
                   "cache4 : level=3 type=Unified scope=Shared size=131072K line_size=256 associativity=32\n")
        self.assertEqual(geometry(self.cores()[0])[3, "unified"], (131072 * K, 32, 256))

    def test_every_architecture_has_a_name(self):
        self.add(0, L1)
        for cpuinfo, arch, name in [
                ("CPU Family\t: Loongson-64bit\nModel Name\t: Loongson-3A6000\n", "loongarch64", "Loongson-3A6000"),
                ("isa\t: rv64imafdc\nuarch\t: sifive,u74-mc\n", "riscv64", "sifive,u74-mc"),
                ("isa\t: rv64imafdc\nmvendorid : 0x5b7\nmarchid : 0x0\n", "riscv64", "0x5b7 0x0"),
                ("vendor_id : IBM/S390\nprocessor 0: version = 00,  machine = 3906\n", "s390x", "IBM/S390 3906")]:
            self.write("root/proc/cpuinfo", cpuinfo)
            host = self.json("--sysfs-root", "root")["host"]
            self.assertEqual((host["arch"], host["cpu"]), (arch, name))

    def test_an_offline_cpu_0_is_not_read(self):
        self.add(0, L3)
        self.add(1, L1)
        self.put("cpu0/online", 0)
        self.assertEqual([(c["cpus"], list(geometry(c))) for c in self.cores()], [("1", [(1, "data")])])
        self.put("online", "1")
        self.put("cpu0/online", 1)
        self.assertEqual([c["cpus"] for c in self.cores()], ["1"])

    def test_a_split_l2_and_a_gap_in_the_indexes(self):
        self.add(0, L1, {}, {**L2, "type": "Data"}, {**L2, "type": "Instruction", "size": "2048K"})
        self.assertEqual(list(geometry(self.cores()[0])), [(1, "data"), (2, "data"), (2, "instruction")])

    def test_sets_give_missing_ways_and_contradictory_ways_are_dropped(self):
        self.add(0, {**L1, "ways_of_associativity": 0, "number_of_sets": 1},
                 {**L2, "ways_of_associativity": 15})
        self.assertEqual(geometry(self.cores()[0]),
                         {(1, "data"): (32 * K, 512, 64), (2, "unified"): (1024 * K, None, 64)})

    def test_one_set_in_a_large_cache_means_that_firmware_does_not_know(self):
        self.add(0, {**L3, "ways_of_associativity": 0, "number_of_sets": 1})
        self.assertEqual(geometry(self.cores()[0]), {(3, "unified"): (8192 * K, None, 64)})

    def test_the_flag_for_a_cache_of_unknown_size_is_left_out(self):
        self.add(0, {"level": 1, "type": "Data"}, {**L1, "type": "Instruction"}, L2)
        result = self.call("--sysfs-root", "root", "--format", "valgrind")
        self.assertEqual(result.stdout, "--I1=32768,8,64 --LL=1048576,16,64\n")
        self.assertIn("--D1 is left out", result.stderr)

    def test_partitions_count_when_a_value_is_derived(self):
        split = {"number_of_sets": 1024, "physical_line_partition": 2}
        self.add(0, {**L2, **split, "ways_of_associativity": ""}, {**L3, **split, "size": ""})
        self.assertEqual(list(geometry(self.cores()[0]).values()), [(1024 * K, 8, 64), (2048 * K, 16, 64)])

    def test_an_old_arm_cpuinfo_names_one_design_for_all(self):
        self.add(0)
        self.add(1)
        self.write("root/proc/cpuinfo", "processor : 0\nprocessor : 1\nCPU implementer : 0x41\nCPU part : 0xc09\n")
        self.assertEqual([core["cpus"] for core in self.cores()], ["0-1"])

    def test_cores_without_l3_are_a_kind_and_capacity_ranks_them(self):
        for cpu in range(4):
            self.add(cpu, L1, L2, *[L3] * (cpu % 2))
            self.put(f"cpu{cpu}/cpu_capacity", 400 if cpu % 2 else 1024)
        self.assertEqual([(c["cpus"], len(c["caches"]), c["performance"]) for c in self.cores()],
                         [("0,2", 2, 2), ("1,3", 3, 1)])

    def test_arm_designs_are_kinds_even_without_caches(self):
        for cpu, midr in enumerate(["0x00000000410fd034", "0x00000000410fd083"]):
            self.put(f"cpu{cpu}/regs/identification/midr_el1", midr)
        machine = self.json("--sysfs-root", "root")
        self.assertEqual((machine["host"]["cpu"], len(machine["cores"])), ("Cortex-A53 + Cortex-A72", 2))

    def test_1024_cpus_of_two_kinds(self):
        for cpu in range(1024):
            shared = f"{cpu // 8 * 8}-{cpu // 8 * 8 + 7}"
            self.add(cpu, {**L1, "shared_cpu_list": cpu},
                     {**L2, "shared_cpu_list": shared, "size": "1024K" if cpu < 1000 else "2048K"})
        self.assertEqual([(c["cpus"], c["caches"][1]["shared_by"]) for c in self.cores()],
                         [("0-999", 8), ("1000-1023", 8)])

    def test_dumps_combine_and_nothing_of_this_host_enters(self):
        self.add(0, {**L1, "shared_cpu_list": "0-1"}, L2, L3)
        machine = self.json("--sysfs-root", "root", "--cpuid-dump", FIXTURES / "cpuid.txt")
        core, = machine["cores"]
        self.assertEqual(machine["run"]["sources"], "cpuid,sysfs")
        self.assertNotIn("cycle_ps", core)
        self.assertEqual([(c["size"], c.get("shared_by")) for c in core["caches"]],
                         [(48 * K, 2), (32 * K, None), (1280 * K, None), (8192 * K, None)])
        self.assertIn("(!) L1d: sysfs says 32 KiB", self.call(
            "--sysfs-root", "root", "--cpuid-dump", FIXTURES / "cpuid.txt").stdout)

    def test_a_folder_that_is_no_tree(self):
        self.refused("--sysfs-root", ".", saying=["sys/devices/system/cpu"])


def export(inner, version="2.0"):
    sets = 'cpuset="0x3" complete_cpuset="0x3" nodeset="0x1" complete_nodeset="0x1"'
    units = "".join(f'<object type="PU" os_index="{i}" {sets.replace("0x3", hex(1 << i))}/>' for i in (0, 1))
    for attributes in inner:
        units = f"<object {attributes} {sets}>{units}</object>"
    return (f'<?xml version="1.0"?>\n<!DOCTYPE topology SYSTEM "hwloc2.dtd">\n<topology version="{version}">'
            f'<object type="Machine" {sets}><object type="NUMANode" os_index="0" {sets}/>{units}'
            "</object></topology>")


class Hwloc(Case):
    def test_instruction_caches_and_full_or_unknown_ways(self):
        self.write("topology.xml", export([
            'type="L1iCache" cache_size="4096" depth="1" cache_linesize="64" cache_associativity="-1" cache_type="2"',
            'type="L2Cache" cache_size="524288" depth="2" cache_linesize="0" cache_associativity="0" cache_type="0"']))
        core, = self.json("--hwloc-xml", "topology.xml")["cores"]
        self.assertEqual(geometry(core), {(1, "instruction"): (4 * K, 64, 64), (2, "unified"): (512 * K, None, None)})
        self.assertEqual((core["caches"][1]["shared_by"], core["caches"][1]["shared_cpus"]), (2, "0-1"))

    def test_an_empty_sysfs_draws_no_message_from_hwloc(self):
        result = self.with_mounts('mount -t tmpfs none /sys/devices/system/cpu; "$0" -q --sources cpuid,hwloc')
        self.assertNotIn("hwloc", result.stderr)

    def test_other_files_are_named(self):
        self.refused("--hwloc-xml", self.write("new.xml", export([], "9.0")), saying=["new.xml", "version 9.0"])
        self.refused("--hwloc-xml", FIXTURES / "timed.xml", saying=["not an lstopo export"])
        self.refused("--hwloc-xml", self.write("cut.xml", export([])[:-20]), saying=["cut.xml:3"])
