from pathlib import Path
from typing import List

from spack.package import depends_on, license, variant, version
from spack_repo.builtin.build_systems.makefile import MakefilePackage


class Hpclite(MakefilePackage):
    """Tells the author of a parallel program where its time goes, by call path, loop and line."""

    # The clone that holds this recipe.
    git = Path(__file__).resolve().parents[6].as_uri()

    license("BSD-3-Clause")

    version("main", branch="main")

    variant("mpi", default=True, description="Spread merging and trace serving over MPI ranks")
    variant("papi", default=True, description="Sample PAPI events")

    depends_on("c", type="build")
    depends_on("pkgconfig", type="build")
    depends_on("elfutils@0.186:")
    depends_on("expat")
    depends_on("glib@2.56:")
    depends_on("jansson")
    depends_on("libiberty+pic")
    depends_on("libmicrohttpd@0.9.71:")
    depends_on("libpfm4")
    depends_on("libpng")
    depends_on("libunwind")
    depends_on("protobuf-c", type=("build", "link"))
    depends_on("xz")
    depends_on("zlib-api")
    depends_on("zstd")
    depends_on("zydis@4:")
    depends_on("mpi", when="+mpi")
    # Not of type "build", whose headers Spack's compiler wrapper leaves off the include path.
    depends_on("opencl-c-headers@2020.12.18:")
    depends_on("papi", when="+papi")

    @property
    def build_targets(self) -> List[str]:
        mpi = self.spec["mpi"].mpicc if self.spec.satisfies("+mpi") else ""
        return [f"MPI={mpi}", "PAPI=papi" if self.spec.satisfies("+papi") else "PAPI="]

    @property
    def install_targets(self) -> List[str]:
        return ["install", f"PREFIX={self.prefix}", *self.build_targets]
